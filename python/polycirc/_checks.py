from __future__ import annotations

from sklearn.base import is_classifier, is_outlier_detector


def expected_failed_checks(estimator: object) -> dict[str, str]:
    """The checks of scikit-learn's `check_estimator` that an estimator cannot pass, and why."""
    if is_outlier_detector(estimator):
        unflagged = "its threshold is for fresh rows, so it may flag none of its own training rows"
        return {"check_outliers_train": unflagged, "check_outliers_fit_predict": unflagged}
    failures = {
        "check_sample_weight_equivalence_on_dense_data": (
            "training draws rows at random, so a weight and a repeated row agree only on average"
        )
    }
    if is_classifier(estimator):
        failures["check_class_weight_classifiers"] = "there is no weight for each class"
    return failures
