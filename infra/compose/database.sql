-- Runs once, on an empty volume. Annals owns its database, and is no superuser.
\getenv password ANNALS_DATABASE_PASSWORD
CREATE ROLE annals LOGIN PASSWORD :'password';
CREATE DATABASE annals OWNER annals ENCODING 'UTF8';
