"""Dify and Coze: agents that keep their own history and run their own tools."""
