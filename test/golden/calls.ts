const PHASES = ["requirements", "design", "tasks", "implementation", "planner", "executor", "verifier", "resume"];

/** Calls that reach every tool, for a project with these specs and tasks. The writes come last. */
export function callsFor({ source, query, section }, specs, tasks) {
  const atBudgets = (tool, args, ...budgets) =>
    [undefined, ...budgets].map((maxTokens) => [tool, { ...args, maxTokens }]);
  const [main] = specs;
  const open = tasks.filter(({ status }) => status !== "done").map(({ id }) => id);
  return [
    ["list_specs", { archived: true }],
    ["list_specs", { limit: 1 }],
    ["list_specs", { file: source }],
    ...atBudgets("get_file_context", { files: [source] }, 150),
    ["list_tasks", {}],
    ["list_tasks", { spec: main, status: "pending", limit: 2, full_details: true }],
    ...atBudgets("get_task", { task_id: "next" }, 250, 100),
    ["get_task", { task_id: `${main}#next`, full_details: true }],
    ...tasks.map(({ id }) => ["get_task", { task_id: id }]),
    ["get_task", { task_id: "1" }],
    ["get_task", { task_id: `${main}#99` }],
    ...atBudgets("search_specs", { query }, 120),
    ["search_specs", { query, spec: main, limit: 1 }],
    ["search_specs", { query: "zeppelin" }],
    ...atBudgets("get_spec", { name: main }, 150),
    ["get_spec", { name: main, outline: true }],
    ["get_spec", { name: main, section }],
    ["get_spec", { name: "zeppelin" }],
    ...atBudgets("get-spec-context", { specName: main }, 300),
    ...specs.slice(1).map((specName) => ["get-spec-context", { specName, maxTokens: 150 }]),
    ...atBudgets("get-steering-context", {}, 80),
    ["get-steering-context", { files: [source] }],
    ["get-template-context", { template: "design" }],
    ...PHASES.flatMap((phase) => atBudgets("get_phase_context", { phase, specName: main }, 300)),
    ["get_phase_context", { phase: "requirements", specName: "A new idea", maxTokens: 400 }],
    ["get_phase_context", { phase: "verifier", maxTokens: 200 }],
    ["check_specs", {}],
    ["check_specs", { check: "lint", spec: main }],
    ["get_context_timeline", { limit: 2 }],
    ["get_context_summary", {}],
    ["clear_context_except", { keep_files: ["tasks.md"], caches: true }],
    ["get_context_status", {}],
    ...open.slice(0, 3).map((task_id) => ["update_task", { task_id, status: "done" }]),
    ["update_task", { task_id: "next", status: "done" }],
  ];
}
