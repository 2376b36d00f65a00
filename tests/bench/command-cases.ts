export const commandCases = [];
