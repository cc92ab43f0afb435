// The page's language: the one last chosen, or else the browser's.

import en from "./words/en.js";
import zh from "./words/zh.js";

const isChinese = () => (localStorage.getItem("language") ?? navigator.language).startsWith("zh");

export const language = () => (isChinese() ? "zh" : "en");
export const locale = () => (isChinese() ? "zh-CN" : "en");
export const switchLanguage = () => localStorage.setItem("language", isChinese() ? "en" : "zh");

export function t(key, ...values) {
  const words = isChinese() ? zh : en;
  return Object.hasOwn(words, key) ? words[key].replace(/\{(\d)\}/g, (_, index) => values[index]) : key;
}
