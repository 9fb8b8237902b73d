export * from './catalogue.ts';
export * from './image-source.ts';
export * from './image.ts';
export * from './project.ts';
export * from './role.ts';
export * from './ssh-key.ts';
export * from './ssh-public-key.ts';
export * from './user.ts';
