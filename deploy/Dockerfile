# A student's server. From the repository's root:  docker build -f deploy/Dockerfile -t svmlab .
FROM python:3.11-slim-bookworm
ARG EXTRAS=hub
COPY . /tmp/svmlab
# The import compiles the solver once, for every student.
RUN pip install --no-cache-dir -c /tmp/svmlab/constraints.txt "/tmp/svmlab[${EXTRAS}]" \
    && rm -r /tmp/svmlab \
    && python -c "import svmlab.solvers.steps" \
    && useradd --create-home --uid 1000 jovyan
ENV OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1
USER 1000
WORKDIR /home/jovyan
CMD ["python", "-m", "svmlab.classroom.hub"]
