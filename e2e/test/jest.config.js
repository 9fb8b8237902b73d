import { base } from '../../jest.config.js';

export default { ...base, verbose: true, testTimeout: 600_000 };
