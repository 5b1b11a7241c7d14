apiVersion: v2
name: annals
description: A hosted, multi-tenant store for the edit history of collaborative documents
type: application
version: 0.2.0
appVersion: 0.2.0
# For the `sleep` before a pod stops.
kubeVersion: ">=1.30.0-0"
