"""Write the text that comes before the problem's parts."""

from svmlab.problems.own import drawing, symbols
from svmlab.problems.own.training_setup import Setup
from svmlab.problems.writing import KERNEL, PHI_V, PHI_X, X_I, W, table, tex


def introduction(setup: Setup) -> str:
    """Return the text that gives the data, names the machine, and defines its output f."""
    if setup.is_regression:
        name_of_y = "targets"
        machine = rf"a support vector regression with $\varepsilon = {tex(setup.epsilon)}$"
        y = [tex(target) for target in setup.y]
    else:
        name_of_y = "labels"
        machine = "a hard-margin SVM" if setup.C is None else "a soft-margin SVM"
        y = [f"{label:+}" for label in setup.y]
    if setup.C is None:
        slack = "No slack is allowed."
    else:
        slack = f"Each unit of slack costs $C = {tex(setup.C)}$."
    data = table({X_I: [symbols.vector(x) for x in setup.X], "y_i": y})
    return (
        f"The points ${X_I}$ have the {name_of_y} $y_i$. Train {machine}. {slack} "
        f"{_sentence_on_output(setup)}{data}{drawing.of_points(setup)}"
    )


def _sentence_on_output(setup: Setup) -> str:
    if setup.is_linear:
        return rf"The output is $f(\mathbf{{x}}) = {W}\cdot\mathbf{{x}} + b$."
    return (
        rf"The output is $f(\mathbf{{x}}) = {W}\cdot{PHI_X} + b$, where the features $\phi$ have "
        rf"the kernel ${KERNEL} = {PHI_X}\cdot{PHI_V} = {symbols.kernel_formula(setup.kernel)}$."
    )
