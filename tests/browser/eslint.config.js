import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    files: ['**/*.js', '**/*.mjs'],
    rules: {
      'no-undef': 'off', // tsc checks names, and knows the browser's and Node's
      eqeqeq: 'error',
      'prefer-const': 'error',
      'no-eval': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Pasted text must stay text.',
        })),
      ],
    },
  },
];
