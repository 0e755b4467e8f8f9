"""How many threads to use."""

from ontoloki.base.errors import SettingsError


def job_count(jobs: int | None) -> int:
    """The number asked for or, for None or -1, every core that a container's limit allows."""
    if jobs is None or jobs == -1:
        from joblib import cpu_count

        return cpu_count()
    if jobs < 1:
        raise SettingsError(f"jobs must be 1 or more, not {jobs}")
    return jobs
