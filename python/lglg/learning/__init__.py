"""Learners: functions that need only NumPy, under scikit-learn estimators."""
