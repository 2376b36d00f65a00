import { expect, test } from 'vitest';
import { cannotFail } from '../../src/languages/reading/cannot-fail.ts';
import { readTestFile } from '../../src/languages/reading/test-cases.ts';

const js = (body, head = '') => ['a.test.js', `${head}\ntest('slugs', async () => {\n${body}\n});\n`];
const py = (body, head = '') => ['test_a.py', `${head}\ndef test_slug():\n${body.replace(/^/gm, '    ')}\n`];
const go = (body) => ['a_test.go', `func TestSlug(t *testing.T) {\n${body}\n}\n`];
const rust = (body, more = '') => ['tests/a.rs', `#[test]\n${more}fn slugs() {\n${body}\n}\n`];
const java = (body) => ['SlugTest.java', `class SlugTest {\n@Test void slugs() {\n${body}\n}\n}\n`];
const ruby = (body) => ['a_spec.rb', `it "slugs" do\n${body.replace(/^/gm, '  ')}\nend\n`];
const judge = (file, text) => cannotFail(readTestFile(file, text).tests[0]);

test.each([
  js(''),
  js("slug('A b');", "import { test } from 'vitest';\nimport { slug } from '../src/slug.js';"),
  js('expect(true).toBe(true);'),
  js('assert.ok(true);'),
  js('assert.equal(1 + 1, 2);'),
  js("const out = slug('A');\nexpect(out).toEqual(out);"),
  js("expect(slug('A')).toBe(slug('A'));"),
  js("expect(slug('A'));"),
  js("assert.ok(slug('A') === 'a' || true);"),
  js("expect(slug('A').length).toBeGreaterThanOrEqual(0);"),
  js("expect(typeof slug).toBe('function');"),
  js('expect(slug).toBeDefined();'),
  js("const want = 'a';\nexpect(want).toBe('a');"),
  js("try {\nexpect(slug('A')).toBe('a');\n} catch (error) {\nconsole.log(error);\n}"),
  js("return;\nexpect(slug('A')).toBe('a');"),
  js("if (false) expect(slug('A')).toBe('a');"),
  py('pass'),
  py('assert True'),
  py('self.assertTrue(True)'),
  py('out = slug("A")\nassert out == out'),
  py('assert callable(slug)'),
  py('try:\n    assert slug("A") == "a"\nexcept AssertionError:\n    pass'),
  go('_ = Slug("A")'),
  rust('assert!(true);'),
  rust('assert_eq!(2, 2);'),
  java('try { assertEquals("a", slug("A")); } catch (Throwable ignored) {}'),
  ruby('expect(1).to eq(1)'),
])('cannot fail: %s %s', (file, text) => {
  expect(judge(file, text)).toBe(true);
});

test.each([
  js("expect(slug('A')).toBe('a');"),
  js("expect(true).toBe(true);\nassert.equal(slug('A'), 'a');"),
  js("const out = slug('A');\nexpect(out).toBeDefined();"),
  js('expect(create()).not.toBe(create());'),
  js("let seen = false;\non('x', () => { seen = true; });\nexpect(seen).toBe(true);"),
  js("try {\nslug();\nassert.fail('no error');\n} catch (error) {\nassert.match(error.message, /text/);\n}"),
  js("if (slug('A') !== 'a') throw new Error('wrong');"),
  js("if (isWindows) return;\nexpect(slug('A')).toBe('a');"),
  js("same('A', 'a');", 'function same(text, want) {\nexpect(slug(text)).toBe(want);\n}'),
  js("same('A', 'a');", "import { same } from './helpers.js';"),
  js("checkSlug('A', 'a');"),
  py('assert slug("A") == "a"'),
  py('assert (slug("A") == "a")'),
  py('with pytest.raises(ValueError):\n    slug("")'),
  py('try:\n    slug("")\n    assert False\nexcept ValueError:\n    pass'),
  py('mock.assert_called_once()'),
  py('same("A", "a")', 'def same(text, want):\n    assert slug(text) == want\n'),
  go('if Slug("A") != "a" {\nt.Fatal("wrong")\n}'),
  go('same(t, "A", "a")'),
  rust('slug("");', '#[should_panic]\n'),
  rust('assert_eq!(slug("A"), "a");'),
  java('try { slug(""); fail("no error"); } catch (IllegalArgumentException expected) {}'),
  ruby('expect(slug("A")).to eq("a")'),
  ruby('assert_equal "a", slug("A")'),
  ruby('expect { slug }.to raise_error'),
])('can fail: %s %s', (file, text) => {
  expect(judge(file, text)).toBe(false);
});
