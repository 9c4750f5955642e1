# A real Kubernetes API server, for the OpenAPI tests.
from_conda kubernetes kubernetes-server=1.34 etcd
