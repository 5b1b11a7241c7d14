-- Introduces the workers to the coordinator.
\set ON_ERROR_STOP on
SELECT citus_set_coordinator_host('postgres', 5432);
SELECT citus_add_node('worker-1', 5432);
SELECT citus_add_node('worker-2', 5432);
