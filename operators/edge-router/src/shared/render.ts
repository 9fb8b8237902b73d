import { templatesNear, type Render } from '@keelson/router';

export const render: Render = templatesNear(import.meta.url);
