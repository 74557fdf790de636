"""What GitHub Actions makes of a workflow, whether or not it runs an agent."""
