# A real Temporal server, for examples/temporal.
from_conda temporal temporalio-cli
