"""Makes labelled training dialogues from the services in `services/*.toml`."""
