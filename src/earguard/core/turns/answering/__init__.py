"""From a request to its reply: joining a turn, asking the model, and how the reply is heard or cut off."""
