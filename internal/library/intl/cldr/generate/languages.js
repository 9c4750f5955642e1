// The languages that have data, each with all its regions.
const languages = `ar bg bn ca cs da de el en es et fa fi fil fr gu he hi hr hu id it ja kn ko lt lv ml mr ms nb nl no pa pl pt
  ro ru sk sl sr sv sw ta te th tr uk ur vi zh`.split(/\s+/);
// Node has these scripts too. They are listed with no data, so that they are refused and not taken for the language's usual script.
const leftOut = /^(hi_Latn|pa_Arab)/;

module.exports = { languages, leftOut };
