"""Tuning scikit-learn models with mixed parameters, beside Optuna's samplers."""
