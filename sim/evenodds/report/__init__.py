"""Designer reports: pages built from the studies."""
