"""Everything that talks to a model. `gateway` is the only module that imports litellm."""
