import js from '@eslint/js';

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-eval': 'error', 'no-undef': 'off' } },
  {
    // These files share one scope, which the type checker sees whole and the linter does not.
    files: ['crates/review-page/web/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-unused-vars': ['error', { vars: 'local' }] },
  },
];
