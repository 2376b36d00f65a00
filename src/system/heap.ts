/**
 * Under a flood V8 lets its heap grow and collects less often, so spent chunks pile up by tens of megabytes.
 * These flags keep it collecting.
 */
export function keepHeapSmall(): void {
  const flags = '--semi-space-growth-factor=1 --optimize-for-size --heap-growing-percent=20';
  process.getBuiltinModule('node:v8').setFlagsFromString(flags);
}
