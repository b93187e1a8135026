task_id: summarize-orders
description: Turns a small CSV file into a JSON summary.
tags: [smoke, data]

sandbox:
  template_sources:
    - type: starter_files
      files:
        - path: orders.csv
          content: |
            item,price
            lamp,40
            desk,260

initial_prompt: Write summary.json with the number of `orders` in orders.csv and their `total` price.

success_criteria:
  - type: json_check
    description: The summary has the right figures.
    path: summary.json
    assertions:
      - { expression: orders, expected: 2 }
      - { expression: total, expected: 300 }
