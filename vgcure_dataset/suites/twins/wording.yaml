# Twins has no words of its own. Its claims and prompts are the entries under vgcure.
{}
