import { version } from '../../../package.json';

export const userAgent = `secondkey/${version}`;
