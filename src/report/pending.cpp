namespace dmebench {}
