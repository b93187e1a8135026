"""One fake for each harness. Each plays the script, and notes what coder-eval's adapter sent it."""
