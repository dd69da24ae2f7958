"""Text categorization: features, learners, tuning and evaluation."""

__version__ = "1.0.0"
