# conda env create -f environment.yml && conda activate svmlab && svmlab start
name: svmlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - charset-normalizer>=3.4
  - cvxopt>=1.3.2
  - ipykernel>=6.29
  - ipython>=8.18
  - ipywidgets>=8.1.5,<9
  - jupyterlab>=4.3
  - matplotlib-base>=3.9
  - nbformat>=5.10
  - nbval>=0.11
  - numba>=0.61
  - numpy>=2.0
  - openpyxl>=3.1.2
  - pandas>=2.2.2
  - pillow>=10.3
  - scikit-learn>=1.6
  - scipy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  # svmlab itself, from this folder. pip adds what is still missing.
  - pip:
      - .
