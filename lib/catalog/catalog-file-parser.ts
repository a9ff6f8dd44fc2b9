import { YamlFile } from '@/lib/config/yaml-file';
import { catalogFileSchema } from './catalog-file-schema';
import type { Component } from './component';
import { applyOverrides } from './overrides';

export function parseCatalog(name: string, bytes: Uint8Array): Component[] {
  const file = new YamlFile(name, bytes, {
    what: 'catalog',
    start: /^\s*components:/,
    ifEmpty: 'A catalog that changes nothing reads "components: []".',
  });
  const { components, faults } = applyOverrides(file.read(catalogFileSchema).components ?? []);
  if (faults.length) throw file.refusal(faults);
  return components;
}
