"""The model of a provider that the user has configured. No address or key has a default."""

from pydantic_ai.models import Model

from svt.assistants.settings import ConditionSettings, provider_named, secrets_of


def model_of(condition: ConditionSettings) -> Model:
    """Its client retries a rate limit, a server's error and a lost connection, with pauses."""
    provider, retries = provider_named(condition.provider), condition.limits.retries
    # Given no key, a client would send this address the one in its own usual variable.
    key = next(iter(secrets_of(provider).values()), "none")
    if provider.api == "anthropic":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        # Later versions of the API take no temperature, and the condition would be untrue.
        version = {} if condition.temperature == "default" else {"anthropic-version": "2023-06-01"}
        messages = AsyncAnthropic(
            base_url=provider.url.rstrip("/").removesuffix("/v1"),
            api_key=key,
            max_retries=retries,
            default_headers=version,
        )
        return AnthropicModel(
            condition.model, provider=AnthropicProvider(anthropic_client=messages)
        )

    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    chat = AsyncOpenAI(base_url=provider.url, api_key=key, max_retries=retries)
    return OpenAIChatModel(condition.model, provider=OpenAIProvider(openai_client=chat))
