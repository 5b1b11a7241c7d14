-- Runs once on each server, after database.sql. The servers call each other as both users.
\connect annals
\getenv annals ANNALS_DATABASE_PASSWORD
\getenv postgres POSTGRES_PASSWORD
CREATE EXTENSION citus;
INSERT INTO pg_dist_authinfo (nodeid, rolename, authinfo)
VALUES (0, 'annals', 'password=' || :'annals'), (0, 'postgres', 'password=' || :'postgres');
