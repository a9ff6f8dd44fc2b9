import { expect, test } from 'vitest';
import { clusterNames } from './contexts';

test('contexts become names that are safe in a URL', () => {
  expect(
    clusterNames(['arn:aws:eks:eu-west-1:123456789012:cluster/prod', 'gke_shop_us_main', 'admin@home', '..'], []),
  ).toEqual(['arn-aws-eks-eu-west-1-123456789012-cluster-prod', 'gke_shop_us_main', 'admin-home', 'cluster']);
});

test('names stay apart, whatever the order of the contexts', () => {
  const contexts = ['a/b', 'a-b', 'a:b', 'demo'];
  const names = clusterNames(contexts, ['demo']);
  expect(new Set([...names, 'demo']).size).toBe(5);
  expect(names[1]).toBe('a-b');
  expect(clusterNames(contexts.toReversed(), ['demo'])).toEqual(names.toReversed());
});
