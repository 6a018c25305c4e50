"""The Wirt and the coach for Kniffel and Knobel; docs/wirt-kniffel.md explains the method."""

from rules.wirt.scorecard.advisor import ScorecardAdvisor

__all__ = ["ScorecardAdvisor"]
