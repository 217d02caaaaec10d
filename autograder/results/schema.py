"""The JSON Schema of a results file: python -m autograder.results.schema > docs/results.schema.json"""

import json
from typing import Any

from autograder.results.record import Results


def results_schema() -> dict[str, Any]:
    schema = Results.model_json_schema()
    schema["required"] = ["format", "version", *schema["required"]]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


if __name__ == "__main__":
    print(json.dumps(results_schema(), indent=2))
