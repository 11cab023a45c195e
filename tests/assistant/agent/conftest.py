from tests.assistant.agent.fixtures import ask, keys, server  # noqa: F401
