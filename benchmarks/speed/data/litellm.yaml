model_list:
  - model_name: mock
    litellm_params: {model: openai/mock, api_base: os.environ/MOCK_URL, api_key: unused}
guardrails:
  - guardrail_name: input
    litellm_params: &filter
      guardrail: litellm_content_filter
      mode: pre_call
      default_on: true
      patterns:
        - {pattern_type: prebuilt, pattern_name: us_phone, action: MASK}
        - {pattern_type: prebuilt, pattern_name: us_ssn, action: MASK}
        - {pattern_type: prebuilt, pattern_name: email, action: MASK}
        - {pattern_type: prebuilt, pattern_name: credit_card, action: MASK}
      blocked_words:
        - {keyword: guaranteed returns, action: BLOCK}
        - {keyword: miracle cure, action: BLOCK}
        - {keyword: 稳赚不赔, action: BLOCK}
        - {keyword: 包治百病, action: BLOCK}
  - guardrail_name: output
    litellm_params:
      <<: *filter
      mode: post_call
litellm_settings:
  telemetry: false
