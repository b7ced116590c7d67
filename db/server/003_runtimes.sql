-- An identity may now name a runtime. Nothing stored changes, but a server that knows only version 2
-- would take such results for direct Vulkan's, and the new version makes it refuse the database.
UPDATE introductions SET network = network WHERE 1 = 0;
