import { checkEveryProgram } from './allocation.mjs';

checkEveryProgram();
