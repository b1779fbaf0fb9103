import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig({
  files: ['**/*.js'],
  extends: [typescript.configs.strictTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
});
