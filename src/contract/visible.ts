/** Text without a letter, a digit, a punctuation mark or a symbol counts as blank. */
export const isVisible = (text: string): boolean => /[\p{L}\p{N}\p{P}\p{S}]/u.test(text);
