apiVersion: v2
name: annals
description: A hosted, multi-tenant store for the edit history of collaborative documents
type: application
version: 0.1.0
appVersion: 0.1.0
# For the `sleep` before a pod stops.
kubeVersion: ">=1.30.0-0"
