from tests.assistant.agent.fixtures import keys, server  # noqa: F401
