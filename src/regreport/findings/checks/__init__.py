"""A verdict for each check, from the evidence, the size of the departure, and what it does to the conclusions."""

from regreport.findings.checks.diagnosis import Diagnosis, diagnose
from regreport.findings.checks.verdict import Verdict

__all__ = ["Diagnosis", "Verdict", "diagnose"]
