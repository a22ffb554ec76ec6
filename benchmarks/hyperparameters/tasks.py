"""Models with their spaces and tables. The tables are small, so that a fit takes milliseconds.

No model of the reporting tasks is among the tuning tasks.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from sklearn import datasets, metrics
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.ensemble import (
    AdaBoostClassifier,
    ExtraTreesRegressor,
    GradientBoostingRegressor,
    RandomForestClassifier,
)
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import ElasticNet, LogisticRegression, Ridge, SGDClassifier
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, scale
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ga_vector import Choice, Float, Int

Log, LogInt = partial(Float, log=True), partial(Int, log=True)
TRAINING_ROWS = 200
TABLES = {
    "digits": lambda: [part[:700] for part in datasets.load_digits(return_X_y=True)],
    "cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "diabetes": lambda: datasets.load_diabetes(return_X_y=True),
    "friedman": lambda: datasets.make_friedman1(700, 8, noise=1, random_state=0),
    "hastie": lambda: datasets.make_hastie_10_2(n_samples=700, random_state=0),
    "clusters": lambda: datasets.make_classification(700, 12, n_informative=6, random_state=0),
}


@cache
def split(table):
    features, target = TABLES[table]()
    target = scale(target) if len(set(target)) > 10 else target
    return train_test_split(scale(features), target, train_size=TRAINING_ROWS, random_state=0)


def error_rate(model, features, target):
    return 1 - model.score(features, target)


def squared_error(model, features, target):
    return metrics.mean_squared_error(target, model.predict(features))


def log_loss(model, features, target):
    return metrics.log_loss(target, model.predict_proba(features))


@dataclass(frozen=True)
class Task:
    model: Callable
    table: str
    metric: Callable
    space: dict

    def loss(self, parameters):
        """On the held-out rows."""
        features, held_features, target, held_target = split(self.table)
        with warnings.catch_warnings(action="ignore"):  # Poor settings do not converge.
            model = self.model(**parameters).fit(features, target)
            return float(self.metric(model, held_features, held_target))


def neighbours(components, whiten, **rest):
    return make_pipeline(PCA(components, whiten=whiten), KNeighborsRegressor(**rest))


def radial_basis(centres, init, alpha, fit_intercept):
    means = KMeans(centres, init=init, n_init=1, max_iter=5, random_state=0)
    return make_pipeline(means, Ridge(alpha, fit_intercept=fit_intercept))


def splines(n_knots, degree, extrapolation, **rest):
    basis = SplineTransformer(n_knots, degree, extrapolation=extrapolation)
    return make_pipeline(basis, ElasticNet(max_iter=200, **rest))


def nystroem(kernel, gamma, n_components, **rest):
    features = Nystroem(kernel, gamma=gamma, n_components=n_components, random_state=0)
    return make_pipeline(features, LogisticRegression(max_iter=30, **rest))


def network(width, layers, **rest):
    return MLPClassifier((width,) * layers, max_iter=12, random_state=0, **rest)


def adaboost(max_depth, criterion, **rest):
    tree = DecisionTreeClassifier(max_depth=max_depth, criterion=criterion)
    return AdaBoostClassifier(tree, random_state=0, **rest)


TUNING = {
    "svc": Task(
        partial(SVC, max_iter=2000),
        "digits",
        error_rate,
        {
            "C": Log(1e-3, 1e3),
            "gamma": Log(1e-6, 10),
            "kernel": Choice(["poly", "rbf", "sigmoid"]),
            "degree": Int(2, 5),
        },
    ),
    "tree": Task(
        partial(DecisionTreeRegressor, random_state=0),
        "friedman",
        squared_error,
        {
            "max_depth": Int(1, 12),
            "min_samples_leaf": LogInt(1, 50),
            "max_features": Float(0.1, 1),
            "ccp_alpha": Log(1e-5, 1),
            "splitter": Choice(["best", "random"]),
        },
    ),
    "kernel-ridge": Task(
        KernelRidge,
        "friedman",
        squared_error,
        {
            "alpha": Log(1e-6, 100),
            "gamma": Log(1e-4, 10),
            "kernel": Choice(["rbf", "laplacian", "poly"]),
            "degree": Int(1, 5),
        },
    ),
    "sgd": Task(
        partial(SGDClassifier, "log_loss", tol=None, random_state=0),
        "cancer",
        log_loss,
        {
            "alpha": Log(1e-7, 1),
            "eta0": Log(1e-5, 1),
            "max_iter": LogInt(1, 50),
            "penalty": Choice(["l2", "l1", "elasticnet"]),
            "learning_rate": Choice(["constant", "invscaling", "optimal"]),
            "average": Choice([False, True]),
        },
    ),
    "neighbours": Task(
        neighbours,
        "diabetes",
        squared_error,
        {
            "components": Int(1, 10),
            "whiten": Choice([False, True]),
            "n_neighbors": LogInt(1, 100),
            "weights": Choice(["uniform", "distance"]),
            "p": Int(1, 2),
        },
    ),
}

REPORTING = {
    "svr": Task(
        partial(SVR, max_iter=2000),
        "diabetes",
        squared_error,
        {
            "C": Log(1e-2, 1e3),
            "gamma": Log(1e-5, 1),
            "epsilon": Log(1e-3, 1),
            "kernel": Choice(["rbf", "poly", "sigmoid"]),
        },
    ),
    "boosting": Task(
        partial(GradientBoostingRegressor, random_state=0),
        "friedman",
        squared_error,
        {
            "n_estimators": Int(5, 30),
            "learning_rate": Log(1e-2, 1),
            "max_depth": Int(1, 6),
            "min_samples_leaf": LogInt(1, 40),
            "subsample": Float(0.3, 1),
            "max_features": Choice([None, "sqrt"]),
        },
    ),
    "forest": Task(
        partial(RandomForestClassifier, 10, random_state=0),
        "clusters",
        log_loss,
        {
            "max_depth": Int(1, 12),
            "min_samples_leaf": LogInt(1, 40),
            "max_features": Float(0.05, 1),
            "criterion": Choice(["gini", "entropy"]),
            "bootstrap": Choice([True, False]),
        },
    ),
    "extra-trees": Task(
        partial(ExtraTreesRegressor, random_state=0),
        "diabetes",
        squared_error,
        {
            "n_estimators": Int(2, 16),
            "min_samples_split": LogInt(2, 100),
            "max_features": Float(0.1, 1),
            "min_impurity_decrease": Log(1e-5, 0.1),
            "bootstrap": Choice([False, True]),
        },
    ),
    "adaboost": Task(
        adaboost,
        "hastie",
        error_rate,
        {
            "n_estimators": Int(2, 16),
            "learning_rate": Log(1e-2, 2),
            "max_depth": Int(1, 6),
            "criterion": Choice(["gini", "entropy"]),
        },
    ),
    "network": Task(
        network,
        "digits",
        log_loss,
        {
            "width": LogInt(4, 64),
            "layers": Int(1, 3),
            "learning_rate_init": Log(1e-4, 1),
            "alpha": Log(1e-6, 10),
            "activation": Choice(["relu", "tanh", "logistic"]),
            "solver": Choice(["adam", "sgd"]),
        },
    ),
    "splines": Task(
        splines,
        "friedman",
        squared_error,
        {
            "n_knots": Int(2, 12),
            "degree": Int(1, 4),
            "extrapolation": Choice(["constant", "linear", "continue"]),
            "alpha": Log(1e-5, 1),
            "l1_ratio": Float(0, 1),
        },
    ),
    "nystroem": Task(
        nystroem,
        "clusters",
        log_loss,
        {
            "kernel": Choice(["rbf", "laplacian", "poly"]),
            "gamma": Log(1e-4, 10),
            "n_components": LogInt(5, 100),
            "C": Log(1e-2, 1e4),
        },
    ),
    "radial-basis": Task(
        radial_basis,
        "hastie",
        squared_error,
        {
            "centres": LogInt(2, 100),
            "init": Choice(["k-means++", "random"]),
            "alpha": Log(1e-4, 1e3),
            "fit_intercept": Choice([True, False]),
        },
    ),
}
