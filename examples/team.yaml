# bandstand apply examples/team.yaml
agents:
  - name: Planner
    description: Breaks a request into steps and hands them out
    tags: [planning]
  - name: Reviewer
    description: Reviews changes and says what to fix
    shared: true

rooms:
  - title: Launch
    goal: Ship version 1.0
    members:
      - name: Planner
        role: admin
      - Reviewer
    settings:
      open_transcript: true
      message_budget: 500
