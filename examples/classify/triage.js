// Sorts messages by kind, with one model call each.
const messages = [
  "The app crashes when I open the settings.",
  "Could you add a dark theme?",
  "Export crashes on large files.",
];
const labels = ["bug", "request"];
const verdicts = await Promise.all(messages.map((text) => tools.models.classify({ text, labels })));
return Object.groupBy(messages, (_, i) => verdicts[i].label);
