# | actor/hermit.wait:5
# | source: Hermit
hermit_ae07f2236f64 = Einsiedler

# | actor/hermit.wait:11
# | source: Go away. But in a friendly sense.
go_away_but_95d20e0cba74 = Geh weg. Aber im freundlichen Sinne.

# | actor/hermit.wait:13
# | source: The smith is twelve steps away. I have counted, but I cannot face him.
the_smith_is_d220f8afbe39 = Der Schmied ist zwölf Schritte entfernt. Ich habe gezählt, aber ich traue mich nicht.

# | actor/hermit.wait:19
# | source: I lived alone in that cave for twenty years. Then it began to snore.
i_lived_alone_2d028a65d2b0 = Zwanzig Jahre lebte ich allein in dieser Höhle. Dann fing sie an zu schnarchen.

# | actor/hermit.wait:20
# | source: I left without my kettle, and shops are full of people. Would you?
i_left_without_d32300b72d75 = Ich bin ohne meinen Kessel fort, und Läden sind voller Leute. Würdest du?

# | actor/hermit.wait:22
# | source: I will fetch you one.
i_will_fetch_0c674b182cf0 = Ich hole dir einen.

# | actor/hermit.wait:23
# | source: Not now.
not_now_43fddba8177a = Nicht jetzt.

# | actor/hermit.wait:23
# | source: Rejection. How restful.
rejection_how_restful_e1caace0f0c9 = Eine Abfuhr. Wie erholsam.

# | actor/hermit.wait:30
# | source: It whistles! You must have the first cup. Which will it be?
it_whistles_you_7a27d2f96b17 = Er pfeift! Die erste Tasse ist für dich. Was darf es sein?

# | actor/hermit.wait:32
# | source: Nettle
nettle_cad471930e5e = Brennnessel

# | actor/hermit.wait:32
# | source: It stings all the way down, and you are the tougher for it.
it_stings_all_6c9dfb9aeecc = Er brennt bis ganz unten, und du bist danach zäher.

# | actor/hermit.wait:33
# | source: Cave moss
cave_moss_cfd0f24013c3 = Höhlenmoos

# | actor/hermit.wait:36
# | source: Nobody finishes the moss. I will bottle the rest for you.
nobody_finishes_the_9ccf5ca0da1f = Das Moos trinkt niemand aus. Ich fülle dir den Rest ab.

# | quest.wait:15
# | source: Tea for one
tea_for_one_8e417eed28ca = Tee für einen

# | quest.wait:15
# | source: Buy a kettle from the smith
buy_a_kettle_7d9aec76329c = Kauf beim Schmied einen Kessel

# | quest.wait:16
# | source: Kettle
kettle_4830ca406fd9 = Kessel

# | quest.wait:23
# | source: Take the kettle to the hermit
take_the_kettle_3247fd761504 = Bring dem Einsiedler den Kessel
